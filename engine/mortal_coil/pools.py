"""Tokens: committed, spent or sacrificed (MC-1, MC-2), and the fatigue that spends them (MC-23 to MC-25)."""

from overhand.engine.errors import BrokenRuleError
from overhand.engine.model import Model, counted


class Pool(Model):
    available: int = 0
    committed: int = 0
    spent: int = 0

    @property
    def size(self) -> int:
        return self.available + self.committed + self.spent

    def sacrifice(self, count: int, kind: str = "action") -> "Pool":
        if count > self.available:
            reason = f"That takes {counted(count, f'{kind} token')}, with {self.available} available."
            raise BrokenRuleError("not_enough_tokens", reason)
        return self.but(available=self.available - count)

    def spend(self, count: int, kind: str = "action") -> "Pool":
        return self.sacrifice(count, kind).but(spent=self.spent + count)

    def commit(self, count: int) -> "Pool":
        return self.sacrifice(count).but(committed=self.committed + count)

    def release(self, count: int) -> "Pool":
        return self.but(available=self.available + count, committed=self.committed - count)

    def recover(self, count: int | None = None) -> "Pool":
        """Spent tokens return: all of them, unless a count is given."""
        count = self.spent if count is None else min(count, self.spent)
        return self.but(available=self.available + count, spent=self.spent - count)

    def grown(self, change: int) -> "Pool":
        """New tokens are available at once. Lost ones come from available, then spent, then committed."""
        available = self.available + change
        spent = self.spent + min(available, 0)
        committed = self.committed + min(spent, 0)
        return Pool(available=max(available, 0), spent=max(spent, 0), committed=max(committed, 0))


class Stake(Model):
    """One character's action tokens in a conflict, and the fatigue that they owe."""

    tokens: int = 0
    all_in: bool = False
    reallocated: bool = False
    # Fatigue that power tokens have paid for ahead.
    paid: int = 0

    @property
    def owed(self) -> int:
        return max(min(self.all_in + self.reallocated, self.tokens) - self.paid, 0)

    def assign(self, pool: Pool, tokens: int) -> tuple["Stake", Pool]:
        """Put tokens behind this round's actions. Those already in the conflict are used first."""
        more = max(tokens - self.tokens, 0)
        pool = pool.commit(more)
        return self.but(
            tokens=self.tokens + more, all_in=self.all_in or (more > 0 and not pool.available)
        ), pool

    def _tire(self, pool: Pool) -> tuple["Stake", Pool]:
        if self.paid:
            return self.but(paid=self.paid - 1), pool
        tired = min(self.tokens, 1)
        return self.but(tokens=self.tokens - tired), pool.release(tired).spend(tired)

    def end_round(self, pool: Pool) -> tuple["Stake", Pool]:
        return self.but(reallocated=False)._tire(pool) if self.reallocated else (self, pool)

    def end_conflict(self, pool: Pool) -> Pool:
        stake, pool = self.end_round(pool)
        if stake.all_in:
            stake, pool = stake._tire(pool)
        return pool.release(stake.tokens)


class Magic(Model):
    """A player's magic pool, and the items that are paid for this session (MC-11 to MC-14)."""

    pool: Pool
    items: tuple[str, ...] = ()

    def has_paid_for(self, item: str) -> bool:
        return item.casefold() in map(str.casefold, self.items)

    def activate(self) -> "Magic":
        return self.but(pool=self.pool.spend(1, "magic"))

    def establish_fact(self) -> "Magic":
        return self.but(pool=self.pool.sacrifice(1, "magic"))

    def use_item(self, item: str) -> "Magic":
        return self if self.has_paid_for(item) else self.activate().but(items=(*self.items, item))

    def refresh(self) -> "Magic":
        return Magic(pool=self.pool.recover())
