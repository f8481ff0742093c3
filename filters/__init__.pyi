from .mean_shift import FilterSettings as FilterSettings
from .mean_shift import MeanShift as MeanShift
from .segmentation import Segmentation as Segmentation
from .segmentation import SegmentSettings as SegmentSettings
from .segmentation import segment as segment
from .segmentation import segment_corpus as segment_corpus
from .segmentation import segment_document as segment_document
