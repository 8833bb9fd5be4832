plugins += {
  'body-world': {
    'sources': files(
      'bodies.c',
      'checkpoint.c',
      'forces.c',
      'grid.c',
      'lodging.c',
      'move.c',
      'neighbours.c',
      'pair.c',
      'parts.c',
      'plugin.c',
      'response.c',
      'runway.c',
      'snapshot.c',
      'step.c',
      'surfaces.c',
      'sweep.c',
      'touches.c',
    ),
  },
}
