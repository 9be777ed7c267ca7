from checks.symbolic import *  # noqa: F403
