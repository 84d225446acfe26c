"""Scenes with `title` and `item` lines, read from the screen."""
import numpy
import pytest

from signs import Sign

WIDTH, HEIGHT = 640, 360
# Whether the first part is a description, and not a price.
MIDDLE_PARTS = {"Earl Grey | 2.50": True, "with 2 eggs | 45 kr": True, "自家製の皮 | 450": True,
                "4.50 glass | 18.00 bottle": False, "0.5 l £4.50 | 1 l £8.00": False,
                "12,500.00 $ | 14,000.00 $": False, "n/a | 3": False, "Small | Large": False,
                "200 g Angus | 9.50 EUR": True, "With bread | Market price": True,
                "税込450円 | 税込550円": False}
MENUS = {
    "lunch": ["title = Lunch", "item = Soup of the day | 4.50", "item = Pie | 12.50",
              "item = Grilled cheese sandwich|8.50"],
    "late-title": ["item = Soup of the day | 4.50", "item = Pie | 12.50",
                   "item = Grilled cheese sandwich | 8.50", "heading = Lunch"],
    "labels": ["item = | Small | Large", "item = Tea | 2 | 3", "item = Latte | 3 | 4"],
    "fewer": ["item = | S | M | L", "item = Latte | 3 | 4 | 5", "item = Espresso | 2", "text =",
              "item = Cake | 4"],
    "skipped": ["item = | S | M | L", "item = Latte | 3 | 4 | 5", "item = Espresso | 2 | |",
                "text =", "item = Cake | 4"],
    **{name: [labels, "item = Tea | 2 | 3", f"item = {dish}"] for name, labels, dish in [
        ("sold-out", "item = | S | L", "Latte | Sold out | 3"),
        ("empty-cell", "item = | S | L", "Latte\t\t3"),
        ("named-labels", "item = Size | S | L", "Latte | 3")]},
    "tabs": ["title = Lunch", "item = Soup of the day\t4.50", "item = Pie\t\t \t12.50",
             "item = Grilled cheese sandwich｜8.50"],
    **{f"middle-{n}": ["font = Sans 20", f"item = Dish | {parts}"]
       for n, parts in enumerate(MIDDLE_PARTS)},
    "no-prices": ["title = Today", "item = Soup", "item = Bread and butter"],
    "long-heading": ["title = Geschäftsführermittagstischspeisekarte", "item = Tee | 2"],
    "wide-heading": ["title = Lunch at the corner of the park", "item = Tea | 2"],
    "markup": ["item = <b>Fish</b> &amp; chips | 5"],
    "plain": ["item = Fish & chips | 5"],
    "hebrew": ["item = מרק | 24", "item = כריך גבינה עם עגבניות | 24"],
    "many": ["title = Pizza"] + [f"item = Pizza number {n} | 9.50" for n in range(60)],
    "word": ["item = " + "w" * 900 + " | 1", "item = Tea | 2"],
    **{f"wrap-{n}": ["font = Sans 24", "item = " + "word " * n + "| 5"] for n in range(14, 22)},
}


@pytest.fixture(scope="module")
def draw(tmp_path_factory):
    ini = "[playlist]\nslide = lunch\nhold = forever\ntransition = cut\n" + "".join(
        f"[scene {name}]\n" + "\n".join(lines) + "\n" for name, lines in MENUS.items())
    sign = Sign(tmp_path_factory.mktemp("menus"), ini=ini, mode=f"{WIDTH}x{HEIGHT}@60")

    def shown(name):
        """Where there are words. The dots and rules are fainter."""
        sign.do("show", name, "--wait")
        return sign.screenshot().min(axis=2) > 150

    assert sign.status()["errors"] == []
    yield shown
    sign.stop()


def runs(flags, gap=1):
    """(first, last) of each run of true values, joined across fewer than `gap` false ones."""
    at = numpy.flatnonzero(flags)
    breaks = numpy.flatnonzero(numpy.diff(at) > gap)
    return list(zip(at[numpy.r_[0, breaks + 1]], at[numpy.r_[breaks, -1]]))


def lines_of(ink):
    return [ink[top:bottom + 1] for top, bottom in runs(ink.any(axis=1), 3)]


def extent(ink):
    columns = numpy.flatnonzero(ink.any(axis=0))
    return columns[0], columns[-1]


def test_a_menu_has_a_heading_a_column_of_prices_and_even_rows(draw):
    ink = draw("lunch")
    heading, *dishes = lines_of(ink)
    assert len(dishes) == 3
    assert abs(sum(extent(heading)) - WIDTH) <= 6
    lefts, rights = zip(*map(extent, dishes))
    assert max(lefts) - min(lefts) <= 2 and max(rights) - min(rights) <= 1
    prices = runs(ink[:, rights[0] - 8:].any(axis=1))
    tops = [top for top, _ in prices[-3:]]
    assert abs((tops[1] - tops[0]) - (tops[2] - tops[1])) <= 1
    assert len(heading) > 1.5 * (prices[-1][1] - prices[-1][0])


def test_a_title_typed_last_is_still_the_heading(draw):
    assert (draw("late-title") == draw("lunch")).all()


def test_labels_stand_close_above_their_prices(draw):
    (_, labels), (top, bottom), (below, _) = runs(draw("labels").any(axis=1), 3)
    assert top - labels < below - bottom


def test_names_without_prices_stand_under_the_heading(draw):
    assert abs(sum(extent(lines_of(draw("no-prices"))[-1])) - WIDTH) <= 12


def test_a_long_word_in_the_heading_stays_whole(draw):
    _, dish = lines_of(draw("long-heading"))
    assert len(dish) >= len(lines_of(draw("plain"))[0]) * 0.6


def test_a_heading_that_is_a_little_too_wide_stays_on_one_line(draw):
    heading, _ = lines_of(draw("wide-heading"))
    assert numpy.ptp(extent(heading)) > 0.85 * WIDTH


def test_descriptions_are_told_from_prices(draw):
    assert {parts: len(runs(draw(f"middle-{n}").any(axis=1), 5)) == 2
            for n, parts in enumerate(MIDDLE_PARTS)} == MIDDLE_PARTS


def test_prices_fill_labelled_columns_from_the_first(draw):
    ink = draw("fewer")
    assert (ink == draw("skipped")).all()
    _, latte, espresso, cake = (extent(line)[1] for line in lines_of(ink))
    assert espresso < latte - 40 and abs(cake - latte) <= 2


@pytest.mark.parametrize("name, is_last", [("sold-out", True), ("empty-cell", True),
                                           ("named-labels", False)])
def test_a_price_keeps_the_column_that_it_was_typed_in(draw, name, is_last):
    _, tea, latte = (extent(line)[1] for line in lines_of(draw(name)))
    assert (abs(tea - latte) <= 2) == is_last


def test_a_tab_or_a_wide_bar_comes_before_a_price_too(draw):
    assert (draw("tabs") == draw("lunch")).all()


def test_markup_stays_text(draw):
    assert draw("markup").sum() > 1.3 * draw("plain").sum()


def test_a_right_to_left_menu_has_its_prices_on_the_left(draw):
    short, long = lines_of(draw("hebrew"))
    assert abs(extent(short)[1] - extent(long)[1]) <= 2
    (price, name) = runs(short.any(axis=0), 20)
    assert price[0] == extent(long)[0] and name[0] > WIDTH / 2


def test_a_long_menu_takes_columns_and_stays_on_the_screen(draw):
    ink = draw("many")
    assert len(lines_of(ink)) == 1 + 20
    assert not ink[:20].any() and not ink[-20:].any()
    assert not ink[:, :20].any() and not ink[:, -20:].any()


def test_a_word_too_long_for_the_screen_is_broken(draw):
    ink = draw("word")
    assert len(lines_of(ink)) > 5 and not ink[:, :20].any() and not ink[:, -20:].any()


def test_no_last_word_is_stranded(draw):
    for name in (name for name in MENUS if name.startswith("wrap-")):
        lines = lines_of(draw(name))
        assert len(lines) > 1
        first, last = (runs(line.any(axis=0), 20)[0] for line in (lines[0], lines[-1]))
        assert last[1] - last[0] > 0.6 * (first[1] - first[0])


def test_too_many_lines_are_refused_with_the_line(tmp_path):
    ini = "[playlist]\nslide = m\n[scene m]\n" + "item = Tea | 2\n" * 121
    sign = Sign(tmp_path, ini=ini)
    try:
        (error,) = sign.status()["errors"]
        assert ":124: item: a menu has at most 120 lines" in error
    finally:
        sign.stop()


def test_a_price_that_a_comment_hides_is_an_error(tmp_path):
    sign = Sign(tmp_path, ini="[playlist]\nslide = m\n[scene m]\nitem = Combo # 1 | 9.90\n"
                'item = "Combo # 2 | 9.90"\nitem = Tea | 2 ; was Tea | 3\nitem = Pie ; sold out\n')
    try:
        (error,) = sign.status()["errors"]
        assert ":4: item: a ; or # after 'Combo' starts a comment" in error
    finally:
        sign.stop()
