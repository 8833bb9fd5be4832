plugins += {
  'car': {
    'sources': files(
      'drivetrain.c',
      'fleet.c',
      'impacts.c',
      'models.c',
      'plugin.c',
      'road.c',
      'section.c',
      'state.c',
    ),
  },
}
