"""The links of the README, the changelog and the manual."""

import re

from signs import ROOT

MANUAL = sorted(ROOT.glob("docs/*.md"))


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.S | re.M)


def links(page):
    return re.findall(r"\]\(([^)\s]+)\)", prose(page))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_each_link_leads_to_a_file_and_its_heading():
    found = [(page, link) for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]
             for link in links(page) if "://" not in link]
    assert len(found) > 200
    assert [(page.name, link) for page, link in found if not leads_somewhere(page, link)] == []


def test_the_readmes_table_lists_every_page():
    rows = re.findall(r"^\| \[.*?\]\(docs/(.*?)\) \|", prose(ROOT / "README.md"), re.M)
    assert sorted(rows) == sorted(page.name for page in MANUAL)
