"""Lamps, shadows and glare, then what a lens and a sensor do to them."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.tables import clouds


@dataclass(frozen=True)
class Light:
    exposure: float = 1
    warmth: float = 0  # 1 is a bare bulb, -0.6 is blue shade
    tint: float = 0  # toward green
    uneven: float = 0.05
    shadow: float = 0  # the share of light that a cast shadow takes
    glare: float = 0  # the share of white at the heart of a reflection
    contrast: float = 1  # the exponent of the tone curve
    crush: float = 0  # grey levels that the camera takes for black
    saturation: float = 1
    blur: float = 0.01  # in tile widths
    shake: float = 0  # in tile widths
    sharpen: float = 0
    noise: float = 1.5  # in grey levels
    quality: int = 90  # of the JPEG
    seed: int = 0  # for where shadow and glare fall


DAYLIGHT = Light()


def random_light(rng: Generator) -> Light:
    def now_and_then(chance: float, low: float, high: float, usual: float = 0) -> float:
        return rng.uniform(low, high) if rng.random() < chance else usual

    exposure = now_and_then(0.22, 0.27, 0.6, rng.uniform(0.65, 1.45))
    return Light(
        exposure=exposure,
        warmth=now_and_then(0.35, -0.7, 1.1, rng.normal(0, 0.15)),
        tint=rng.normal(0, 0.03),
        uneven=rng.uniform(0, 0.2),
        shadow=now_and_then(0.25, 0.3, 0.68),
        glare=now_and_then(0.25, 0.2, 0.72),
        contrast=now_and_then(0.5, 0.75, 1.2 if exposure < 0.6 else 1.7, 1),
        crush=now_and_then(0.25, 0, 0.22) * 100 * min(exposure, 1),
        saturation=now_and_then(0.5, 0.75, 1.35, 1),
        blur=now_and_then(0.15, 0.03, 0.075, rng.uniform(0.003, 0.025)),
        shake=now_and_then(0.08, 0.05, 0.2),
        sharpen=now_and_then(0.3, 0.3, 1.5),
        noise=now_and_then(0.3, 3, 8, rng.uniform(0.3, 3)),
        quality=int(rng.uniform(35, 96)),
        seed=int(rng.integers(2**31)),
    )


def expose(picture: np.ndarray, light: Light, tile_pixels: float, rng: Generator) -> np.ndarray:
    """The photo that a camera takes of an evenly lit picture. `rng` gives only the sensor's noise."""
    size = picture.shape[1::-1]
    lamp, glare = (cv2.resize(field, size)[..., None] for field in _fall_of_light(light, size))
    cast = np.exp([-0.45 * light.warmth, light.tint - 0.08 * light.warmth, 0.13 * light.warmth])
    grey = np.full((3, 3), 1 / 3)
    mixing = (grey + (np.eye(3) - grey) * light.saturation) * cast * light.exposure
    scene = picture.astype(np.float32) * lamp
    scene += (255 - scene) * glare
    scene = _through_lens(cv2.transform(scene, mixing), light, tile_pixels)
    grain = int(rng.choice([1, 2]))
    noise = rng.standard_normal((size[1] // grain, size[0] // grain, 3), np.float32) * light.noise
    scene += cv2.resize(noise, size)
    levels = np.maximum(np.arange(256) - light.crush, 0) / (180 - light.crush)
    curve = np.clip(180 * levels**light.contrast, 0, 255).astype(np.uint8)
    photo = cv2.LUT(np.clip(scene, 0, 255).astype(np.uint8), curve)
    stored = cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, light.quality])[1]
    return np.asarray(cv2.imdecode(stored, cv2.IMREAD_COLOR))


def _fall_of_light(light: Light, size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(light.seed)
    width, height = size[0] // 4, size[1] // 4
    y, x = np.mgrid[:height, :width].astype(np.float32) / max(width, height)
    x, y = x - x.max() * rng.uniform(0.25, 0.75), y - y.max() * rng.uniform(0.25, 0.75)
    angle = rng.uniform(0, 2 * np.pi)
    shaded = 0.5 + np.tanh((x * np.cos(angle) + y * np.sin(angle)) / rng.uniform(0.004, 0.06)) / 2
    lamp = np.exp(light.uneven * clouds(rng, (3, 3), (width, height))) * (1 - light.shadow * shaded)
    glare = light.glare * np.exp(-(x**2 + y**2) / rng.uniform(0.05, 0.25) ** 2)
    glare *= 1 + rng.uniform(0, 0.15) * clouds(rng, (width, height), (width, height))
    return lamp.astype(np.float32), glare.astype(np.float32)


def _through_lens(scene: np.ndarray, light: Light, tile_pixels: float) -> np.ndarray:
    scene = cv2.GaussianBlur(scene, (0, 0), max(0.3, light.blur * tile_pixels))
    if (length := round(light.shake * tile_pixels)) > 1:
        streak = np.eye(length, dtype=np.float32) if light.seed % 3 else np.ones((1, length), np.float32)
        scene = cv2.filter2D(scene, -1, np.rot90(streak / streak.sum(), light.seed % 2).copy())
    if light.sharpen:
        soft = cv2.GaussianBlur(scene, (0, 0), 1.2)
        scene = cv2.addWeighted(scene, 1 + light.sharpen, soft, -light.sharpen, 0)
    return scene
