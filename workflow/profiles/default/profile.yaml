# A job that was killed halfway is simply run again.
rerun-incomplete: true
# The workflow has locks of its own, which a killed run does not leave behind.
nolock: true
# The default solver takes longer to choose among many short jobs than they take to run.
scheduler: greedy
