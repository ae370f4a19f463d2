"""Saving a trained PSAN in a folder, and opening it again."""

from dataclasses import asdict
from pathlib import Path

from emocause.nn.devices import choose_device
from emocause.nn.saving import load_weights, read_description, refusing_damage, save_folder
from emocause.psan.detector import Detector
from emocause.psan.network import PSAN
from emocause.psan.settings import DetectorSettings

FORMAT_VERSION = 1


def save_detector(folder: Path, detector: Detector, record: str) -> None:
    description = {
        "format_version": FORMAT_VERSION,
        "record": record,
        "settings": asdict(detector.settings),
        "vocabulary": detector.vocabulary,
    }
    save_folder(folder, description, detector)


def load_detector(folder: Path, device: str | None = None) -> Detector:
    description, place = read_description(folder), choose_device(device)
    with refusing_damage(folder):
        settings = DetectorSettings(**DetectorSettings.FORMER_VALUES | description["settings"])
        detector = PSAN(settings, description["vocabulary"])
        load_weights(folder, detector)
    return detector.to(place).eval()
