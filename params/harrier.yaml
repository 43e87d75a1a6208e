# Every parameter at its default. Copy the lines that you change into a file of your own.
# Generated from the declarations by go generate ./cmd/cli.

/**:
  ros__parameters:
    # Slowest speed along a survey line. Takes a number from 0.1 to 50 m/s.
    limits.min_speed_mps: 2.0
    # Fastest ground speed. Takes a number from 0.1 to 50 m/s.
    limits.max_speed_mps: 15.0
    # Speed that is safe with no advice, and is never exceeded while an input is stale. Takes a number from 0.1 to 50 m/s.
    limits.nominal_speed_mps: 8.0
    # Lowest height above the ground. Takes a number from 1 to 500 m.
    limits.min_altitude_m: 20.0
    # Greatest height above the ground. Takes a number from 1 to 500 m.
    limits.max_altitude_m: 120.0
    # Fastest climb. Takes a number from 0.1 to 20 m/s.
    limits.climb_mps: 3.0
    # Fastest descent. Takes a number from 0.1 to 20 m/s.
    limits.descent_mps: 2.0
    # Greatest horizontal acceleration. Takes a number from 0.1 to 20 m/s².
    limits.acceleration_mps2: 2.0
    # Least overlap between the pictures of neighbouring lines. Takes a number from 0 to 0.95.
    limits.side_overlap: 0.3
    # Least overlap between one picture and the next. Takes a number from 0 to 0.95.
    limits.forward_overlap: 0.3
    # Picture width, across the track. Takes a whole number from 16 to 20000 px.
    camera.width_px: 4000
    # Picture height, along the track. Takes a whole number from 16 to 20000 px.
    camera.height_px: 3000
    # Field of view across the track. Takes a number from 1 to 170 °.
    camera.fov_deg: 73.0
    # Time from one picture to the next. Takes a number from 0.01 to 60 s.
    camera.period_s: 1.0
    # Smallest ground detail that must be readable. Takes a number from 0.001 to 100 m.
    camera.detail_m: 0.08
    # Longest usual time between odometry messages, and between ranges. Three of them without one make it stale. Takes a number from 0.001 to 10 s.
    odometry.period_s: 0.2
    # Odometry on topic odom, or PoseStamped on pose with TwistStamped on twist. Takes one of odometry, pose_twist.
    odometry.source: "odometry"
    # Axes of the pose: east-north-up with a forward-left-up body, or north-east-down with a forward-right-down body. Takes one of enu, ned.
    odometry.frame: "enu"
    # Whether the velocity is along the body's axes, as ROS has it, or the pose's. Takes one of body, world.
    odometry.twist: "body"
    # Source of the height above ground. auto relies on topic range once it has been heard, and until then takes the ground to be level with the origin. Takes one of auto, range, odometry.
    odometry.height: "auto"
    # Height of the odometry's origin above the ground to survey. With planar odometry, such as Nav2's, it is the height flown. Takes a number from -500 to 500 m.
    odometry.origin_m: 0.0
    # Difference in reflectance between the light and dark parts of the smallest detail. Takes a number from 0.01 to 1.
    scene.detail_contrast: 0.2
    # Typical reflectance of the ground; about 0.8 for snow. Takes a number from 0.02 to 0.9.
    scene.ground_reflectance: 0.165
    # Brightness of thick haze, as a reflectance. Takes a number from 0.05 to 2.
    scene.airlight: 0.6
    # Standard deviation of the lens's blur. Takes a number from 0.3 to 10 px.
    scene.softness_px: 0.7
    # Quality that the planner aims for. Takes a number from 0.05 to 0.999.
    scene.target_quality: 0.972
    # Quality from which a picture is kept. Takes a number from 0.01 to 0.999.
    scene.usable_quality: 0.88
    # Height that clears every obstacle. 0 means not set, and then the vehicle node never descends. Takes a number from 0 to 500 m.
    guard.floor_m: 0.0
    # Visibility below which the survey stops. 0 means no minimum. Takes a number from 0 to 100000 m.
    guard.min_visibility_m: 0.0
    # Spacing of lines that were fixed before take-off. 0 means that the guide places them. Takes a number from 0 to 10000 m.
    guard.line_spacing_m: 0.0
    # Fewest pixels across the smallest detail, which sets the coarsest ground resolution. Takes a number from 0.5 to 100 px.
    guard.pixels_per_detail: 1.5
    # Farthest that a goal may lie below the aircraft. Takes a number from 1 to 100 m.
    guard.step_m: 10.0
    # Share of its height that the aircraft may give up before an unusable picture has to improve. Takes a number from 0.05 to 0.9.
    guard.trial_share: 0.33
    # Wait after a descent is undone. It doubles with each failure, up to 16 times. Takes a number from 1 to 3600 s.
    guard.retry_s: 10.0
    # Smaller rises in the speed goal are ignored. Takes a number from 0 to 5 m/s.
    guard.speed_dead_band_mps: 0.1
    # Smaller changes in the altitude goal are ignored. Takes a number from 0 to 10 m.
    guard.altitude_dead_band_m: 0.5
    # Time allowed for the aircraft to begin braking. Make it at least twice the lag of its velocity loop. Takes a number from 0.1 to 10 s.
    guard.response_s: 1.0
    # QGroundControl plan, Mission Planner waypoints or polygon, KML, KMZ or GeoJSON file with the field and its fence. Takes text.
    field.file: ""
    # Latitude of the odometry's origin, which a file in degrees needs. Takes a number from -90 to 90 °.
    field.origin_latitude_deg: 0.0
    # Longitude of the odometry's origin. Takes a number from -180 to 180 °.
    field.origin_longitude_deg: 0.0
    # With no file, the west-to-east size of a rectangular field whose south-west corner is the odometry's origin. Takes a number from 0 to 50000 m.
    field.width_m: 0.0
    # South-to-north size of that field. Takes a number from 0 to 50000 m.
    field.length_m: 0.0

/**/quality:
  ros__parameters:
    # What judges a picture. auto takes the user's detector while it speaks, and otherwise the pixels. Takes one of auto, pictures, detector.
    source: "auto"
    # Quality measure plugin. Takes text.
    measure: "spectral"
    # Noise to assume at least, as a share of the brightness. Use 0.035, as is done for JPEG, for raw pictures that have been compressed on their way. Takes a number from 0 to 1.
    least_noise: 0.0
    # If not 0, each picture is a mosaic of full-resolution windows of this side, and camera/preview has the whole view. Takes a whole number from 0 to 1024 px.
    window_px: 0

/**/value:
  ros__parameters:
    # Discount on each later reward. Takes a number from 0 to 0.999.
    gamma: 0.7
    # Most experts. One is added for each new context; 1 turns contexts off. Takes a whole number from 1 to 16.
    experts: 4
    # Steps kept to learn from in flight, shared among the contexts. Takes a whole number from 60 to 20000.
    memory: 600
    # Expert plugin. Takes text.
    expert: "network"
    # Hidden units in each expert. Takes a whole number from 1 to 64.
    hidden_units: 4
    # Reward plugin: coverage, or shannon over detector/probabilities. Takes text.
    reward: "coverage"
    # File that keeps what is learned from one flight to the next; empty for none. Takes text.
    model: ""
    # Seed of a new model's first weights. Takes a whole number from 0 to 2147483647.
    seed: 1

/**/planner:
  ros__parameters:
    # How goals are chosen: rules, or for comparison fixed, reactive, thesis, membership or qlearn. Takes text.
    method: "rules"
    # Whether the planner listens to the value node, and holds when that falls silent. Takes true or false.
    use_value: true
    # Speed of the fixed method. Takes a number from 0.1 to 50 m/s.
    fixed.speed_mps: 8.0
    # Altitude of the fixed method. Takes a number from 1 to 500 m.
    fixed.altitude_m: 60.0
    # Rules whose terms the membership method learns; with none, the built-in rules. Takes text.
    membership.rules_file: ""
    # Longest smear that the reactive method allows, in smallest details. Takes a number from 0.01 to 10.
    reactive.smear: 0.95
    # Quality that the reactive method steers for. Takes a number from 0.05 to 0.999.
    reactive.target_quality: 0.972
    # Share by which it changes altitude for each unit of error in the quality's log odds. Takes a number from 0 to 1.
    reactive.gain: 0.06
    # The operator's rule file; with none, the built-in rules. Setting it reads the file again. Takes text.
    rules_file: ""
    # Rules learned from the operator's, which run in their place. The anytime node sets it. Takes text.
    rules_text: ""

/**/anytime:
  ros__parameters:
    # Optimiser plugin: samuel or cma-es. Takes text.
    learning.optimiser: "samuel"
    # Rule bases in a generation. Takes a whole number from 8 to 256.
    learning.population: 16
    # Share of the payoff by which a change, or a surprise, must move it to matter. Takes a number from 0.001 to 1.
    learning.tolerance: 0.05
    # Share of the payoff that learned rules give up for each unit of distance from the operator's. It keeps them from drifting where the model cannot tell. Takes a number from 0 to 10.
    learning.caution: 0.03
    # Episodes played in the model each second. With 0 it only monitors. Takes a whole number from 0 to 100000 1/s.
    learning.effort: 20
    # Watch for changes of context. Without it, learning stays in the first context. Takes true or false.
    learning.monitor: true
    # Change detector plugin: ranks, window or page-hinkley. Takes text.
    learning.detector: "ranks"
    # Remember the best rules for each context, and start from them when it comes again. Takes true or false.
    learning.cases: true
    # File that keeps the cases from one flight to the next; empty for none. Several aircraft may share it. Takes text.
    learning.case_file: ""
    # Exchange cases with other aircraft on topic /cases. Takes true or false.
    learning.share: true
    # Seed of the learner's random choices. Takes a whole number from 0 to 2147483647.
    learning.seed: 1

/**/guide:
  ros__parameters:
    # Share of the field that may be left in small gaps rather than flown to again. Takes a number from 0 to 0.5.
    route.gap_tolerance: 0.004
    # Distance that lines keep from the fence. Takes a number from 0.5 to 100 m.
    route.fence_margin_m: 5.0
    # How long the aircraft's velocity lags a setpoint. Takes a number from 0 to 5 s.
    route.response_s: 0.4
    # Fastest turn of the nose. Takes a number from 1 to 360 °/s.
    route.yaw_rate_degps: 60.0
    # Longest flight, from take-off until back at the start. Takes a number from 10 to 1000000 s.
    endurance.flight_time_s: 14400.0
    # Flying time to have in hand when back at the start. Takes a number from 0 to 3600 s.
    endurance.reserve_s: 30.0
    # Share of the battery to have left when back at the start. Takes a number from 0 to 0.9.
    endurance.battery_reserve: 0.2
    # Which pictures count. With all, each line is flown once whatever their quality. Takes one of usable, all.
    keep: "usable"
    # How long to wait in the air for pictures before returning. Takes a number from 1 to 3600 s.
    patience_s: 120.0
    # Folder for this aircraft's list of pictures, its gaps, and the progress from which a restarted node carries on. With none, nothing is written. Takes text.
    folder: ""
    # Age past which saved progress is taken to be that of an earlier flight. Takes a number from 0 to 1000000 s.
    resume_s: 300.0

/**/vehicle:
  ros__parameters:
    # The stack to command: advice (none), mavros_mission, mavros_offboard, mavros_guided, nav2, aerostack2, twist, twist_stamped, or a plugin. Takes text.
    adapter: "advice"
    # Fastest speed given to a stack that flies its own path, and so keeps that speed if Harrier is killed. 0 means limits.nominal_speed_mps. Takes a number from 0 to 50 m/s.
    unattended_speed_mps: 0.0
    # Fastest turn of the nose. Takes a number from 0.01 to 10 rad/s.
    yaw_rate_radps: 1.5
    # Axes of cmd_vel. body is forward-left-up and level. auto is body for twist and enu for twist_stamped. Takes one of auto, enu, ned, body.
    cmd_vel.frame: "auto"
    # Top speed set in Nav2's controller. The nav2 adapter needs it. Takes a number from 0 to 50 m/s.
    nav2.max_speed_mps: 0.0

/**/world:
  ros__parameters:
    # Simulator: embedded or gazebo. Takes text.
    sim: "embedded"
    # Scenario's name or file. Takes text.
    scenario: "showers"
    # Gazebo world. Takes text.
    world: ""
    # Mission file whose field replaces the scenario's. Takes text.
    field_file: ""
    # Folder of aerial photographs to fly over. Takes text.
    ground: ""
    # The nodes' parameter file, for its limits and camera. Takes text.
    node_params: ""
    # Open Gazebo's window. Takes true or false.
    gui: false
    # Seed of the ground, the markers and the noise. Takes a whole number from 0 to 2147483647.
    seed: 1
    # Simulated seconds to a real one, at most. Takes a number from 0.1 to 100.
    rate: 3.0
    # Folder for report.html. Takes text.
    out: "out"
