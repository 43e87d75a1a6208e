"""A simulated survey, in Gazebo unless told otherwise. It ends when the report is written."""

import subprocess
import tempfile
import time
from os.path import expanduser
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, OpaqueFunction, Shutdown
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.substitutions import ExecutableInPackage

ARGUMENTS = (
    ("sim", "gazebo", "gazebo or embedded"),
    ("world", "", "Gazebo's world: farmland (the default), wetland or hillside"),
    ("scenario", "showers", "Weather and field: a name or a file"),
    ("field", "", "Mission file whose field replaces the scenario's"),
    ("ground", "", "Folder of aerial photographs to fly over"),
    ("params", "", "ROS parameter file for the nodes"),
    ("namespace", "", "Namespace of the nodes and their topics"),
    ("gui", "false", "Show Gazebo's window"),
    ("rviz", "false", "Show the path, coverage and pictures in RViz"),
    ("seed", "1", "Seed of the weather, ground and markers"),
    ("rate", "3", "Most simulated seconds to a real one"),
    ("out", "out", "Folder for report.html"),
)

# The arguments that are flags of `harrier world-params`, and the world node's names for them.
SITE = {
    "sim": "sim",
    "world": "world",
    "scenario": "scenario",
    "field": "field_file",
    "ground": "ground",
    "params": "node_params",
}


def finish(event: ProcessExited, context: LaunchContext) -> list[Action]:
    if event.returncode != 0 and not context.is_shutdown:
        raise RuntimeError("the survey failed; the world's message is above")
    return [Shutdown(reason="the survey has ended")]


def survey(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    site = {name: expanduser(given[name]) for name in SITE if given[name]}
    harrier = ExecutableInPackage("harrier", "harrier").perform(context)
    command = [harrier, "world-params", *(f"--{name}={value}" for name, value in site.items())]
    needs = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout

    # Simulated time starts afresh, so the guide must not find an earlier flight's progress.
    out = Path(given["out"]).expanduser().absolute()
    out.mkdir(parents=True, exist_ok=True)
    flight = Path(tempfile.mkdtemp(dir=out, prefix=time.strftime("flight-%Y%m%d-%H%M%S-")))
    (flight / "world.yaml").write_bytes(needs)

    settings = {SITE[name]: value for name, value in site.items()}
    settings |= {name: given[name] for name in ("gui", "seed", "rate")} | {"out": str(out)}
    return [
        Node(
            package="harrier",
            executable="harrier",
            name="world",
            exec_name="world",
            namespace=given["namespace"],
            arguments=["node", "world"],
            parameters=[settings],
            output="screen",
            on_exit=finish,
        ),
        IncludeLaunchDescription(
            str(Path(__file__).with_name("vehicle.launch.py")),
            launch_arguments=[
                ("adapter", "twist_stamped"),
                ("out", str(flight)),
                ("world_params", str(flight / "world.yaml")),
            ],
        ),
    ]


def generate_launch_description() -> LaunchDescription:
    declared = [DeclareLaunchArgument(name, default_value=value, description=text) for name, value, text in ARGUMENTS]
    return LaunchDescription([*declared, OpaqueFunction(function=survey)])
