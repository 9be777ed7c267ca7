from checks.arrays import function as function
from checks.arrays import instances as instances
from checks.arrays import sampling as sampling
