test_programs += {
  'systems/buoyancy': {'sources': files('buoyancy.c')},
  'systems/liquid-borders': {'sources': files('borders.c')},
}
