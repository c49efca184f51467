"""Filling in the forms that offers open, and reading token counts."""

from playwright.sync_api import expect

SIZES = ["tv", "upright", "phone", "tablet"]


def counts(screen, area, number):
    expect(screen.area(area).locator(".counter b").first).to_have_text(str(number))


def fill(within, **answers):
    """Answer a form's fields by their labels: a number is typed or chosen, a list ticked, a text chosen."""
    for name, answer in answers.items():
        field = within.get_by_role("group", name=name.replace("_", " ").capitalize(), exact=True)
        expect(field).to_be_visible()
        if field.get_by_role("spinbutton").count():
            field.get_by_role("spinbutton").fill(str(answer))
            continue
        for option in answer if isinstance(answer, list) else [answer]:
            field.get_by_label(str(option)).first.check()


def done(screen):
    screen.button("Done").click()
    expect(screen.page.locator("dialog")).to_have_count(0)


def answer(screen, offer_id, **answers):
    screen.tap(offer_id)
    fill(screen.page, **answers)
    done(screen)


def put_forward(screen, spot, count):
    """Tap tokens onto an empty spot of Mortal Coil."""
    screen.area(spot).get_by_role("button").click()
    screen.page.get_by_role("group", name="Action tokens").get_by_role("button", name=str(count)).click()
    expect(screen.area(spot).locator(".beads b")).to_have_text(str(count))
