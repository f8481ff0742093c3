import numpy as np

from rtm._core.wording import percent
from rtm_explorer.server.scripts import KIT_FOLDER

WORD_ALL = """async ([source, shares]) => {
    const { percent } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
    return shares.map((share) => percent(share));
}"""


def test_the_browser_words_a_share_as_python_does(browser):
    ties = np.arange(2001) / 2000
    shares = [*np.outer([1, 0.1, 0.01, 0.001], ties).flat, *np.geomspace(1e-7, 1, 500)]
    source = (KIT_FOLDER / "wording.js").read_text("utf-8")
    with browser.new_context() as context:
        worded = context.new_page().evaluate(WORD_ALL, [source, list(map(float, shares))])
    assert worded == [percent(share) for share in shares]
