# The SVM's cost grid with e1071: Rscript svm.R TABLE FOLDS COSTS
# TABLE has no header: label, fold, columns. Runs the first FOLDS folds at the lowest COSTS costs, and prints a line
# a fit: CPU seconds, fold, cost, the held-out error rate, and the dual and primal objectives.
library(e1071)
arguments <- commandArgs(trailingOnly = TRUE)
data <- as.matrix(read.table(arguments[1]))
for (fold in seq(0, length.out = as.integer(arguments[2]))) {
  test <- data[, 2] == fold
  varying <- 2 + which(apply(data[!test, -(1:2)], 2, var) > 0) # e1071 scales no column if one is constant
  x <- data[!test, varying]
  y <- factor(data[!test, 1])
  for (cost in head(10^(-2:2), as.integer(arguments[3]))) {
    seconds <- sum(system.time({
      model <- svm(x, y, kernel = "linear", cost = cost, fitted = FALSE, cachesize = 1000)
      error <- mean(predict(model, data[test, varying]) != data[test, 1])
    })[1:2])
    w <- crossprod(model$SV, model$coefs)
    margins <- (scale(x) %*% w - model$rho) * ifelse(y == y[1], 1, -1)
    objectives <- c(sum(abs(model$coefs)) - sum(w^2) / 2, sum(w^2) / 2 + cost * sum(pmax(0, 1 - margins)))
    cat(format(c(seconds, fold, cost, error, objectives), digits = 15), "\n")
  }
}
