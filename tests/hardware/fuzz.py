def mangled(line, dice):
    """The line with bytes dropped, changed, added or cut off, so that no whole copy of it is left."""
    while True:
        data = bytearray(line)
        for _ in range(dice.choice([1, 1, 2, 5])):
            at = dice.randrange(len(data) + 1)
            data[at : at + dice.choice([0, 1, 1, 9])] = dice.choice(
                [b"", dice.randbytes(1), bytes([dice.choice(b"0123456789 *>\n\0")]), b"9" * 70]
            )
        if line not in data.replace(b"\r", b"\n") and not data.endswith(line[:-1]):
            return bytes(data) + b"~\n"
