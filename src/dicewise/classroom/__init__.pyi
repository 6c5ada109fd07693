from ._download import is_a_class as is_a_class
from ._folder import grade_folder as grade_folder, work_in as work_in
from ._gradebook import Gradebook as Gradebook, check_gradebook_path as check_gradebook_path
from ._rows import Candidate as Candidate, Student as Student, Submission as Submission
from ._tournament import class_entries as class_entries, tournament as tournament
from ._upload import Sheet as Sheet
