"""How much a sheet may hold. Each limit is far above real use, and bounds time or memory."""

MAX_FILE_BYTES = 250_000_000
MAX_ROWS = 1_048_576
"""As many as Excel has."""
MAX_ROWS_ABOVE_HEADER = 100
MAX_COLUMNS = 500
MAX_CELL_LENGTH = 1_000
"""In a column that is read. Remarks in other columns may be longer."""
MAX_LINE_LENGTH = 64_000

MAX_UNZIPPED_BYTES = 500_000_000
MAX_LOOKUP_BYTES = 40_000_000
"""Each part of a workbook that has to be held in memory: its shared texts, its styles."""
MAX_ROW_BYTES = 2_000_000
MAX_WORKSHEETS = 100
