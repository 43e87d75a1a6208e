"""Harrier's nodes alone, for a vehicle. They only advise until an adapter is named."""

import time
from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.conditions import IfCondition
from launch.events.process import ProcessExited
from launch_ros.actions import Node

ARGUMENTS = (
    ("namespace", "", "Namespace of the nodes and their topics"),
    ("params", "", "ROS parameter file for all the nodes"),
    ("adapter", "advice", "Stack to command, whatever the parameter file says. advice commands none"),
    ("out", "out", "Folder for the case base and, under the namespace, the value model, pictures and gaps"),
    ("image", "camera/image_raw", "Camera's topic. A compressed stream is taken from /compressed under it"),
    ("camera_info", "camera/camera_info", "Camera's CameraInfo topic"),
    ("odom", "odom", "Odometry topic"),
    ("range", "range", "Topic of a range sensor that points down"),
    ("battery", "battery", "BatteryState topic"),
    ("learner", "true", "Run the anytime node here too: true, false, or only for a ground station"),
    ("rviz", "false", "Show the path, coverage and pictures in RViz"),
)

# With these adapters the stack follows a path of its own, so there is no guide.
PACERS = ("advice", "mavros_mission", "nav2")

# A node that refuses its settings exits with 1 at once. Starting it again
# would not help, as it does after a crash in flight.
START_S = 10


def node_names(context: LaunchContext) -> list[str]:
    given = context.launch_configurations
    if given["learner"] == "only":
        return ["anytime"]
    names = ["quality", "value", "planner", "vehicle"]
    if given["adapter"].lower() not in PACERS:
        names.append("guide")
    if IfCondition(given["learner"]).evaluate(context):
        names.append("anytime")
    return names


def parameters(node: str, given: dict[str, str]) -> list[object]:
    """List a node's sources of parameters, the weakest first."""
    out = Path(given["out"]).expanduser().absolute()
    own = out / given["namespace"].strip("/")
    sources: list[object] = []
    if node == "guide":
        sources.append({"folder": str(own)})
    if node == "value":
        sources.append({"model": str(own / "value.json")})
    if node == "anytime":
        sources.append({"learning.case_file": str(out / "cases.json")})
    if given["params"]:
        # Launch would only warn of a file that does not exist, and fly on defaults.
        sources.append(Path(given["params"]).expanduser().resolve(strict=True))
    if "world_params" in given:
        sources.append(given["world_params"])  # From survey.launch.py.
    if node == "vehicle":
        sources.append({"adapter": given["adapter"]})
    return sources


def nodes(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    started = time.monotonic()

    def check_start(event: ProcessExited, _: LaunchContext) -> None:
        if event.returncode == 1 and time.monotonic() - started < START_S and not context.is_shutdown:
            raise RuntimeError(f"{event.process_name} did not start; its message is above")

    remaps = [
        ("camera/image_raw", given["image"]),
        ("camera/image_raw/compressed", given["image"] + "/compressed"),
        ("camera/camera_info", given["camera_info"]),
        *((topic, given[topic]) for topic in ("odom", "range", "battery")),
    ]
    return [
        *(
            Node(
                package="harrier",
                executable="harrier",
                name=name,
                exec_name=name,
                namespace=given["namespace"],
                arguments=["node", name],
                parameters=parameters(name, given),
                remappings=remaps,
                output="screen",
                on_exit=check_start,
                respawn=True,
                respawn_delay=1.0,
            )
            for name in node_names(context)
        ),
        Node(
            package="rviz2",
            executable="rviz2",
            namespace=given["namespace"],
            arguments=["-d", str(Path(__file__).with_name("survey.rviz"))],
            remappings=remaps,
            condition=IfCondition(given["rviz"]),
        ),
    ]


def generate_launch_description() -> LaunchDescription:
    declared = [DeclareLaunchArgument(name, default_value=value, description=text) for name, value, text in ARGUMENTS]
    return LaunchDescription([*declared, OpaqueFunction(function=nodes)])
