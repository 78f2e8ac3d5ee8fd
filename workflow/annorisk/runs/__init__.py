"""What a run does to its folders before any job: it claims them, and puts away what is out of date."""
