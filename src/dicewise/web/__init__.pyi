from ._backup import backup as backup, restore as restore
from ._client import Client as Client, Result as Result, withdraw as withdraw
from ._serve import serve as serve
