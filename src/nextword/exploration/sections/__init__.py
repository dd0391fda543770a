"""The figures of the report. Most functions give one dictionary for each view of a study."""
