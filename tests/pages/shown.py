"""A page's text as a reader sees it."""


def readable(markdown):
    return markdown.replace("\\", "").replace("\u2060", "").replace("\xa0", " ")
