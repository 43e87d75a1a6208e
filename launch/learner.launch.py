"""A ground station that learns for aircraft which were launched with learner:=false."""

from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription, OpaqueFunction


def learners(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    # The aircraft's own launch file knows the names of its stack's topics.
    source = str(Path(__file__).with_name(given["stack"]))
    return [
        GroupAction([IncludeLaunchDescription(source, launch_arguments={"namespace": name, "learner": "only"}.items())])
        for name in given["aircraft"].replace(",", " ").split() or [""]
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("aircraft", default_value="", description="Namespaces, with commas between them"),
            DeclareLaunchArgument("stack", default_value="vehicle.launch.py", description="The aircraft's launch file"),
            DeclareLaunchArgument("params", default_value="", description="The aircraft's ROS parameter file"),
            DeclareLaunchArgument("out", default_value="out", description="Folder for the case base"),
            OpaqueFunction(function=learners),
        ]
    )
