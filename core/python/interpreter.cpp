#include "interpreter.hpp"

#include <unistd.h>

namespace carom::python {
namespace {

constexpr double kSecondsBetweenPolls = 0.05;

/// What this thread needs to take the GIL back.
thread_local PyThreadState* released_state = nullptr;
int calls_without_gil = 0;

/// Once it exits, Python ends a thread that wants the GIL with pthread_exit(), which unwinds the stack. That would
/// abort the process at the first destructor. Python 3.14 lets the thread sleep instead, and so does this.
template <class Call>
auto or_sleep(const Call& call) {
  try {
    return call();
  } catch (...) {
    while (true) pause();
  }
}

void take_gil() {
  or_sleep([] { PyEval_RestoreThread(released_state); });
}

/// Any Python code may lose the GIL on the way, so no destructor stands between it and or_sleep().
bool is_interrupted() {
  return or_sleep([] {
    if (PyErr_CheckSignals() != 0) return true;
    PyObject* module = PyImport_ImportModule("carom._threads");
    PyObject* none = module != nullptr ? PyObject_CallMethod(module, "share_interrupt", nullptr) : nullptr;
    Py_XDECREF(module);
    Py_XDECREF(none);
    return none == nullptr;
  });
}

}  // namespace

WithoutGil::WithoutGil() : outer_(released_state) {
  ++calls_without_gil;
  released_state = PyEval_SaveThread();
}

WithoutGil::~WithoutGil() {
  take_gil();
  released_state = outer_;
  --calls_without_gil;
}

bool WithoutGil::is_anywhere() { return calls_without_gil > 0; }

void SignalPoll::after_window(const Engine& /*engine*/) {
  if (watch_.seconds() < due_) return;
  take_gil();
  const std::exception_ptr error = is_interrupted() ? std::make_exception_ptr(nanobind::python_error()) : nullptr;
  PyEval_SaveThread();
  if (error) std::rethrow_exception(error);
  due_ = watch_.seconds() + kSecondsBetweenPolls;
}

}  // namespace carom::python
