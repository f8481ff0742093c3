"""What was said on each of my themes?"""

from rtm_explorer.exports.section import coded_work
from rtm_explorer.features.codes import page
from rtm_explorer.kit import frame
from rtm_explorer.pipeline import steps

analysis = frame.open_page(
    "Codes",
    "A code is a theme of your own, which you give to passages as you read. "
    "Then gather all that was said on it, and compare who said it.",
    needs=[steps.CORPUS],
)
page.show(analysis, coded_work)
