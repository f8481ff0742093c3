from .catalogue import EncoderId as EncoderId
from .catalogue import Meaning as Meaning
from .encoding import encode as encode
from .encoding import identify as identify
from .encoding import using as using
from .spans import encode_documents as encode_documents
from .spans import encode_passages as encode_passages
from .spans import encode_spans as encode_spans
