#pragma once

#include "cmd/run/operation.h"

namespace mrclean {

extern const OperationKind require_operation;
extern const OperationKind fill_operation;
extern const OperationKind where_operation;
extern const OperationKind check_operation;
extern const OperationKind set_operation;
extern const OperationKind explode_operation;
extern const OperationKind unpivot_operation;
extern const OperationKind flatten_operation;
extern const OperationKind join_operation;
extern const OperationKind select_operation;
extern const OperationKind drop_operation;
extern const OperationKind rename_operation;
extern const OperationKind clean_names_operation;
extern const OperationKind dedupe_operation;
extern const OperationKind group_operation;
extern const OperationKind window_operation;
extern const OperationKind sort_operation;
extern const OperationKind top_operation;

}  // namespace mrclean
