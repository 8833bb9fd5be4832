plugins += {'script': {'sources': files('calls.c', 'controls.c', 'plugin.c', 'timeline.c', 'wander.c')}}
