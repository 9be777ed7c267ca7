from checks.core import document as document
from checks.core import latex as latex
from checks.core import reading as reading
from checks.core import references as references
from checks.core import report as report
from checks.core import settings as settings
from checks.core import site_files as site_files
from checks.core import statement as statement
