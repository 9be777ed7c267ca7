from render import *  # noqa: F403
