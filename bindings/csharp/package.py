#!/usr/bin/env python3
"""Builds the C# library, and packs it with the native runtimes for NuGet and for Unity's package manager."""
import argparse
import hashlib
import json
import re
import shutil
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
UNITY_NAME = "org.gai.runtime"


@dataclass(frozen=True)
class System:
    runtime_id: str  # NuGet's name for it
    file: str
    editor_os: str  # Unity's names for it
    player: str


SYSTEMS = {
    "linux": System("linux-x64", "libgai_runtime_shared.so", "Linux", "Linux64"),
    "windows": System("win-x64", "gai_runtime_shared.dll", "Windows", "Win64"),
}

# Both libraries are plug-ins to Unity. These settings keep each native one to its own system.
NATIVE_IMPORTER = """PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: {0.editor_os}
  - first:
      Standalone: {0.player}
    second:
      enabled: 1
      settings:
        CPU: x86_64
"""
MANAGED_IMPORTER = """PluginImporter:
  serializedVersion: 2
  validateReferences: 1
  platformData:
  - first:
      Any:
    second:
      enabled: 1
"""


def project_version() -> str:
    return str(re.findall(r"project\(gai VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text(encoding="utf-8"))[0])


def copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, destination)


def pack_for_nuget(natives: dict[System, Path], work: Path, output: Path) -> Path:
    """Gives the folder of the built assembly."""
    for system, library in natives.items():
        copy(library, work / "natives" / system.runtime_id / "native" / system.file)
    subprocess.run(
        ["dotnet", "pack", HERE / "Gai", "--nologo", "--verbosity", "quiet", "--disable-build-servers",
         "--output", output, "--artifacts-path", work, f"-p:Version={project_version()}",
         f"-p:GaiNatives={work / 'natives'}"], check=True)
    return work / "bin" / "Gai" / "release"


def write_meta_files(package: Path, importers: dict[Path, str]) -> None:
    """Unity ignores a package's file that has no .meta file. Its GUID must not change between versions."""
    for path in list(package.rglob("*")):
        name = f"{UNITY_NAME}/{path.relative_to(package).as_posix()}"
        guid = hashlib.sha256(name.encode()).hexdigest()[:32]
        settings = "folderAsset: yes\n" if path.is_dir() else importers.get(path, "")
        Path(f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n{settings}", encoding="utf-8")


def pack_for_unity(natives: dict[System, Path], built: Path, package: Path, output: Path) -> None:
    importers = {package / "Runtime" / "Gai.dll": MANAGED_IMPORTER}
    for name in ("Gai.dll", "Gai.xml"):
        copy(built / name, package / "Runtime" / name)
    for system, library in natives.items():
        plug_in = package / "Runtime" / "Plugins" / system.editor_os / "x86_64" / system.file
        copy(library, plug_in)
        importers[plug_in] = NATIVE_IMPORTER.format(system)
    copy(ROOT / "LICENSE", package / "LICENSE.md")
    copy(ROOT / "docs" / "csharp.md", package / "README.md")
    manifest = {"name": UNITY_NAME, "version": project_version(), "displayName": "GAI", "unity": "2021.3",
                "description": "The runtime of GAI, a declarative language for game AI.", "license": "MIT"}
    (package / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    write_meta_files(package, importers)
    with tarfile.open(output / f"{UNITY_NAME}-{project_version()}.tgz", "w:gz") as archive:
        archive.add(package, "package")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder for both packages")
    for name, system in SYSTEMS.items():
        parser.add_argument(f"--{name}", type=Path, required=True, help=f"the path of {system.file}")
    arguments = parser.parse_args()
    natives: dict[System, Path] = {system: getattr(arguments, name) for name, system in SYSTEMS.items()}
    for library in natives.values():
        if not library.is_file():
            parser.error(f"there is no {library}")
    with tempfile.TemporaryDirectory() as folder:
        work, output = Path(folder), arguments.output.resolve()
        built = pack_for_nuget(natives, work, output)
        pack_for_unity(natives, built, work / "unity", output)


if __name__ == "__main__":
    main()
