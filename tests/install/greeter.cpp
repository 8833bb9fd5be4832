// A system written in C++, with a class and the standard library inside.
#include <new>
#include <string>
#include <tenon/plugin.h>
#include <tenon/system.h>

namespace
{

class greeter
{
  public:
    explicit greeter(const tn_host *lender) : host(lender)
    {
    }

    const tn_host *host;
    tn_system system = {sizeof(tn_system), TN_PHASE_INPUT, this, tick};

  private:
    static tn_status tick(const tn_system *table, const tn_tick *now, tn_error *)
    {
        const std::string greeting = "hello from C++ at tick " + std::to_string(now->number);
        tn_log(static_cast<greeter *>(table->self)->host, TN_LOG_WARNING, "%s", greeting.c_str());
        return TN_OK;
    }
};

tn_status create(const tn_create_request *request, void **instance, tn_error *error)
{
    *instance = new (std::nothrow) greeter(request->host);
    return *instance ? TN_OK : tn_fail_memory(error);
}

void destroy(void *instance)
{
    delete static_cast<greeter *>(instance);
}

const void *table(void *instance, const char *interface)
{
    return strcmp(interface, TN_SYSTEM) == 0 ? &static_cast<greeter *>(instance)->system : nullptr;
}

const char *const offers[] = {TN_SYSTEM, nullptr};

// Filled in at run time, where the descriptor is constant.
tn_section_kind kinds[1];

} // namespace

const tn_plugin *tn_plugin_entry()
{
    kinds[0].name = "salutation";
    kinds[0].flags = TN_SECTION_NAMED;
    static const tn_plugin plugin = {
        sizeof plugin, TN_ABI_MAJOR, TN_ABI_MINOR, "greeter", "1", "greets",
        offers,        nullptr,      nullptr,      kinds,     0,   1,
        create,        destroy,      table};
    return &plugin;
}
