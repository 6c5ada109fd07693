from ._database import backup as backup
from ._serve import serve as serve
