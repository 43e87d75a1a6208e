//go:build dds

package cyclone

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// keyFiles are the files of an SROS 2 enclave, by the property that names each.
var keyFiles = [][2]string{
	{"dds.sec.auth.identity_ca", "identity_ca.cert.pem"},
	{"dds.sec.auth.identity_certificate", "cert.pem"},
	{"dds.sec.auth.private_key", "key.pem"},
	{"dds.sec.access.permissions_ca", "permissions_ca.cert.pem"},
	{"dds.sec.access.governance", "governance.p7s"},
	{"dds.sec.access.permissions", "permissions.p7s"},
}

// security reads ROS's security variables as rcl does. It returns the node's
// enclave, and the participant's properties if DDS Security is to be used.
func security(given string, log *slog.Logger) (enclave string, properties map[string]string, err error) {
	enclave = path.Join("/", cmp.Or(os.Getenv("ROS_SECURITY_ENCLAVE_OVERRIDE"), given))
	if !strings.EqualFold(os.Getenv("ROS_SECURITY_ENABLE"), "true") {
		return enclave, nil, nil
	}
	properties, err = keys(filepath.Join(os.Getenv("ROS_SECURITY_KEYSTORE"), "enclaves", enclave))
	if err != nil && !strings.EqualFold(os.Getenv("ROS_SECURITY_STRATEGY"), "Enforce") {
		log.Warn("running without DDS Security, which ROS_SECURITY_STRATEGY=Enforce would forbid", "cause", err)
		err = nil
	}
	return enclave, properties, err
}

func keys(folder string) (map[string]string, error) {
	properties := map[string]string{}
	for _, key := range keyFiles {
		file := filepath.Join(folder, key[1])
		if _, err := os.Stat(file); err != nil {
			return nil, fmt.Errorf("the enclave is not in ROS_SECURITY_KEYSTORE: %w", err)
		}
		properties[key[0]] = "file:" + file
	}
	revoked := filepath.Join(folder, "crl.pem")
	if _, err := os.Stat(revoked); err == nil {
		properties["org.eclipse.cyclonedds.sec.auth.crl"] = "file:" + revoked
	}
	for _, plugin := range []struct{ kind, library, entry string }{
		{"auth", "auth", "authentication"}, {"crypto", "crypto", "crypto"}, {"access", "ac", "access_control"},
	} {
		prefix := "dds.sec." + plugin.kind + ".library."
		properties[prefix+"path"] = "dds_security_" + plugin.library
		properties[prefix+"init"], properties[prefix+"finalize"] = "init_"+plugin.entry, "finalize_"+plugin.entry
	}
	return properties, nil
}
