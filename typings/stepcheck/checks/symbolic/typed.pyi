from checks.symbolic.typed import *  # noqa: F403
