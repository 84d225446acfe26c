show_sources = files(
  'attachment.c', 'change.c', 'clip.c', 'clock.c', 'cues.c', 'deck.c', 'every.c', 'transition_times.c', 'fallback.c', 'faults.c',
  'goto.c', 'loading.c', 'matte.c', 'pairs.c', 'pan_zoom.c', 'plan.c', 'plan_automatic.c', 'plan_change.c',
  'plan_commit.c', 'plan_step.c', 'plan_transition.c', 'player.c', 'query.c', 'queue.c',
  'schedule.c', 'setup.c', 'slide_count.c', 'slide_name.c', 'step.c', 'sync.c',
)

show_dep = declare_dependency(
  link_with: static_library('show', show_sources, dependencies: config_dep),
  dependencies: config_dep,
)
