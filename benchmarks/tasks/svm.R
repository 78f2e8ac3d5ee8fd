# The SVM and its cost grid with e1071: Rscript svm.R TABLE COST
# TABLE has no header: label, fold, columns. Prints CPU seconds, each cost's error rate, and the objective at COST.
library(e1071)
arguments <- commandArgs(trailingOnly = TRUE)
data <- as.matrix(read.table(arguments[1]))
x <- data[, -(1:2)]
y <- factor(data[, 1])
fit <- function(x, y, cost) svm(x, y, kernel = "linear", cost = cost, fitted = FALSE, cachesize = 1000)
error_rate <- function(fold, cost) {
  test <- data[, 2] == fold
  varying <- apply(x[!test, ], 2, var) > 0 # e1071 scales no column if one is constant
  mean(predict(fit(x[!test, varying], y[!test], cost), x[test, varying]) != y[test])
}
x <- x[, apply(x, 2, var) > 0]

costs <- 10^(-2:2)
seconds <- sum(system.time({
  errors <- sapply(costs, function(cost) mean(sapply(unique(data[, 2]), error_rate, cost)))
  model <- fit(x, y, costs[which.min(errors)])
})[1:2])

cost <- as.numeric(arguments[2])
if (cost != model$cost) model <- fit(x, y, cost)
w <- crossprod(model$SV, model$coefs)
margins <- (scale(x) %*% w - model$rho) * ifelse(y == y[1], 1, -1)
cat(format(c(seconds, errors, sum(w^2) / 2 + cost * sum(pmax(0, 1 - margins))), digits = 15))
