product: acme
java_package: com.example.data
