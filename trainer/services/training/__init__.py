"""What a supervisor sets and signs: assignments, exams and certifications."""
