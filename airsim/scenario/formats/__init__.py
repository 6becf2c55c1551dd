"""The files beside scenarios: dice, fights, studies, campaigns, and the schemas of all."""
