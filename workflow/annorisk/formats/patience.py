"""How long a server is waited for, by downloads and by queries of remote files alike."""

TIMEOUT_SECONDS = 60
PAUSES_SECONDS = (0.2, 1, 5, 20, 60)  # after attempts in a row that got no further
BUSY = {408, 429, 500, 502, 503, 504}  # the HTTP statuses that may pass
