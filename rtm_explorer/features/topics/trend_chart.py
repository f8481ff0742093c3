"""What the Search view still passes to `groups.chart`."""

from collections import namedtuple

Series = namedtuple("Series", "name colour column estimates")
RATE = None
