from checks import *  # noqa: F403
from checks import document as document
from checks import report as report
