from ._client import Client as Client, Result as Result
from ._database import backup as backup
from ._serve import serve as serve
