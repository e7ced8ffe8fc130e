"""The browser's part of the store, for pages that are tested without a browser."""


def run_with_store(page, texts=()):
    """Run an AppTest as a visitor whose store holds these texts, by name."""
    page.session_state["store"] = {"view": {"starts": [""], "texts": dict(texts)}}
    return page.run()
