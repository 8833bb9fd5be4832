plugins += {
  'parkour': {
    'sources': files('ledge.c', 'machine.c', 'moves.c', 'plugin.c', 'settings.c', 'volumes.c', 'wall.c'),
  },
}
