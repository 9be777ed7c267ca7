from checks import *  # noqa: F403
from checks import audit as audit
from checks import document as document
from checks import latex as latex
from checks import prove as prove
from checks import read as read
from checks import reading as reading
from checks import references as references
from checks import report as report
from checks import run as run
from checks import settings as settings
from checks import statement as statement
from checks import tree as tree
