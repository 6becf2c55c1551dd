name: Club
phases:
  - {scenario: day.yaml}
  - {scenario: day.yaml, replacements: {як: 1}}
  - {scenario: day.yaml}
