"""Puts a further explorer in a lesson's text."""

from mle_core.figures.packing import PackedScene, pack
from mle_core.figures.scene import Scene
from mle_core.lessons.stage import with_scene
from pages.parts.host import bridge


def explorer(scene: Scene | PackedScene | None, key: str) -> None:
    """Draw `scene`. Its variables appear in the link as `<key>.<name>`."""
    packed = pack(scene) if isinstance(scene, Scene) else scene
    bridge.place(f"explorer-{key}", with_scene({"kind": "explorer", "key": key}, packed))
