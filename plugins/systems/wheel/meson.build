# A library, so that tests can follow a wheel without loading the plugin.
wheel_suspension = declare_dependency(
  dependencies: common,
  link_with: static_library(
    'wheel_suspension',
    files('design.c', 'parameter_files.c', 'suspension.c'),
    c_args: plugin_arguments,
    dependencies: common,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
)

plugins += {
  'wheel': {
    'sources': files(
      'autopilot.c',
      'bump_stops.c',
      'drift.c',
      'driving.c',
      'energy.c',
      'forces.c',
      'garage.c',
      'ground.c',
      'knocks.c',
      'models.c',
      'plugin.c',
      'reports.c',
      'respawn.c',
      'route.c',
      'running_gear.c',
      'settings.c',
      'state.c',
      'strikes.c',
      'tick.c',
    ),
    'dependencies': [wheel_suspension],
  },
}
