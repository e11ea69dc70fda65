"""Recognises objects from radar range profiles, says "unknown" for new classes, and separates objects in one beam."""

from hrrp import metrics, simulate
from hrrp._core import version as __version__
from hrrp.clustering import PIDBSCAN
from hrrp.comparison import compare
from hrrp.data import Data, read, read_variables
from hrrp.detectors import BoundaryDetector, ScoreDetector
from hrrp.loading import load
from hrrp.multi_target import MultiTargetRecognizer
from hrrp.neighbors import NeighborIndex
from hrrp.recognizer import Decisions, Recognizer

__all__ = [
    "PIDBSCAN",
    "BoundaryDetector",
    "Data",
    "Decisions",
    "MultiTargetRecognizer",
    "NeighborIndex",
    "Recognizer",
    "ScoreDetector",
    "__version__",
    "compare",
    "load",
    "metrics",
    "read",
    "read_variables",
    "simulate",
]
